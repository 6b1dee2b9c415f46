// Practice 10a: a program that places three kernels on a roofline. README.md describes its output.

int main(int argc, char** argv) {
  // TODO
}
