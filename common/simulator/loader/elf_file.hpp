/// @file
/// The functions that an executable or a shared library defines.
///
/// Uses only the C library, because every process under `course exec` loads this code.
#pragma once

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstddef>
#include <cstring>

namespace warpwise::loader {

/// The dynamic linker ignores a file's sections, so a program that runs may have any rubbish there.
struct ElfBytes {
  /// Calls `visit(name, symbol)` for each function in the table of this type. SHT_DYNSYM has those
  /// that the file exports, and SHT_SYMTAB all of them, unless the file was stripped.
  template <class Visitor>
  void for_each_function(Elf64_Word table_type, Visitor visit) const {
    const auto* header = array_at<Elf64_Ehdr>(0, 1);
    const auto* sections =
        header ? array_at<Elf64_Shdr>(header->e_shoff, header->e_shnum) : nullptr;
    for (int i = 0; sections && i < header->e_shnum; ++i) {
      const Elf64_Shdr& table = sections[i];
      if (table.sh_type != table_type || table.sh_link >= header->e_shnum) continue;
      const Elf64_Shdr& strings = sections[table.sh_link];
      const std::size_t count = table.sh_size / sizeof(Elf64_Sym);
      const auto* symbols = array_at<Elf64_Sym>(table.sh_offset, count);
      const char* names = array_at<char>(strings.sh_offset, strings.sh_size);
      if (!symbols || !names || strings.sh_size == 0 || names[strings.sh_size - 1] != 0) continue;
      for (const Elf64_Sym* symbol = symbols; symbol != symbols + count; ++symbol) {
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF) continue;
        if (symbol->st_name < strings.sh_size) visit(names + symbol->st_name, *symbol);
      }
      return;  // A file has one table of each type.
    }
  }

  /// Null if that table has no function of this name.
  const Elf64_Sym* function(Elf64_Word table_type, const char* name) const {
    const Elf64_Sym* found = nullptr;
    for_each_function(table_type, [&](const char* other, const Elf64_Sym& symbol) {
      if (std::strcmp(name, other) == 0) found = &symbol;
    });
    return found;
  }

  /// Whether these bytes, by their address before relocation, are loaded as code.
  bool is_code(Elf64_Addr address, std::size_t count) const {
    const auto* header = array_at<Elf64_Ehdr>(0, 1);
    const auto* segments =
        header ? array_at<Elf64_Phdr>(header->e_phoff, header->e_phnum) : nullptr;
    for (int i = 0; segments && i < header->e_phnum; ++i) {
      const Elf64_Phdr& segment = segments[i];
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0 && count <= segment.p_memsz &&
          address - segment.p_vaddr <= segment.p_memsz - count)
        return true;
    }
    return false;
  }

  template <class T>
  const T* array_at(std::size_t offset, std::size_t count) const {
    if (offset > size || offset % alignof(T) != 0 || count > (size - offset) / sizeof(T))
      return nullptr;
    return reinterpret_cast<const T*>(bytes + offset);
  }

  const char* bytes = nullptr;
  std::size_t size = 0;
};

class ElfFile : public ElfBytes {
 public:
  /// A file that cannot be read has no functions.
  explicit ElfFile(const char* path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    struct stat status{};
    if (fstat(descriptor, &status) == 0) {
      void* mapped = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
      if (mapped != MAP_FAILED) bytes = static_cast<char*>(mapped), size = status.st_size;
    }
    close(descriptor);
  }
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile() {
    if (bytes) munmap(const_cast<char*>(bytes), size);
  }
};

}  // namespace warpwise::loader
