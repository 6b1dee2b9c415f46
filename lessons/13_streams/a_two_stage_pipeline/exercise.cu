// Practice 13a: a program that averages video frames in a pipeline. README.md describes its input.

int main() {
  // TODO
}
