// Practice 02a: SAXPY as a whole program. README.md describes its input and its output.

int main() {
  // TODO
}
