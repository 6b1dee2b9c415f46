// Practice 22a: a program in two files. README.md describes its input and its output.

int main() {
  // TODO
}
