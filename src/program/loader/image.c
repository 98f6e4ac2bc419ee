#include "program/loader/image.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/libc/gap.h"

#ifdef __aarch64__
enum { MACHINE = EM_AARCH64 };
static const unsigned word_relocations[] = { R_AARCH64_RELATIVE, R_AARCH64_ABS64,
                                             R_AARCH64_GLOB_DAT, R_AARCH64_JUMP_SLOT };
#else
enum { MACHINE = EM_X86_64 };
static const unsigned word_relocations[] = { R_X86_64_RELATIVE, R_X86_64_64, R_X86_64_GLOB_DAT,
                                             R_X86_64_JUMP_SLOT };
#endif

static uintptr_t page_start(uintptr_t address)
{
    return address & -(uintptr_t)getpagesize();
}

static void read_segments(struct image *image)
{
    GElf_Phdr segment;
    uintptr_t relro_end = 0;
    for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
        const struct span span = { segment.p_vaddr, segment.p_vaddr + segment.p_memsz };
        image->thread_local_storage |= segment.p_type == PT_TLS;
        if (segment.p_type == PT_GNU_RELRO)
            relro_end = span.end;
        if (segment.p_type != PT_LOAD)
            continue;
        image->whole =
            (struct span){ image->whole.end ? image->whole.start : span.start, span.end };
        if (segment.p_flags & PF_X)
            image->code = span;
    }
    if (image->whole.end < relro_end)
        image->whole.end = relro_end;
    image->globals = (struct span){ relro_end, image->whole.end };
}

static bool fills_word(const GElf_Rela *entry)
{
    for (size_t i = 0; i < ARRAY_LEN(word_relocations); i++)
        if (GELF_R_TYPE(entry->r_info) == word_relocations[i])
            return true;
    return false;
}

static bool read_relocations(struct image *image, Elf_Scn *section, const GElf_Shdr *header,
                             size_t *capacity)
{
    Elf_Scn *symbols = elf_getscn(image->elf, header->sh_link);
    GElf_Shdr table;
    GElf_Rela entry;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(elf_getdata(section, NULL), i, &entry); i++) {
        const int index = (int)GELF_R_SYM(entry.r_info);
        if (!fills_word(&entry) || !gelf_getshdr(symbols, &table) ||
            !gelf_getsym(elf_getdata(symbols, NULL), index, &symbol) ||
            GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC)
            return false;
        image->relocations = memory_reserve(image->relocations, capacity,
                                            image->relocation_count + 1, sizeof(struct relocation));
        image->relocations[image->relocation_count++] = (struct relocation){
            .address = entry.r_offset,
            .addend = symbol.st_value + (uintptr_t)entry.r_addend,
            .import = index && symbol.st_shndx == SHN_UNDEF
                          ? elf_strptr(image->elf, table.sh_link, symbol.st_name)
                          : NULL,
        };
    }
    return true;
}

bool image_open(struct image *image, char *bytes, size_t size, struct error *error)
{
    enum { PACKED_RELOCATIONS = 19 }; /* SHT_RELR, which older headers lack */
    elf_version(EV_CURRENT);
    image->elf = elf_memory(bytes, size);
    GElf_Ehdr file;
    if (!gelf_getehdr(image->elf, &file) || file.e_machine != MACHINE ||
        gelf_getclass(image->elf) != ELFCLASS64)
        return error_set(error, "can be run only when compiled for this x86-64 or ARM64 machine");
    read_segments(image);
    if (image->thread_local_storage)
        return true;

    size_t capacity = 0;
    bool loadable = image->globals.start != 0;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         loadable && gelf_getshdr(section = elf_nextscn(image->elf, section), &header);) {
        if (header.sh_type == SHT_INIT_ARRAY)
            image->constructors = (struct span){ header.sh_addr, header.sh_addr + header.sh_size };
        else if (header.sh_type == SHT_RELA)
            loadable = read_relocations(image, section, &header, &capacity);
        else
            loadable = header.sh_type != PACKED_RELOCATIONS;
    }
    return loadable || error_set(error, "needs a kind of linking that cannot be modelled, "
                                        "such as an ifunc or an external thread-local variable");
}

void image_close(const struct image *image)
{
    elf_end(image->elf);
    free(image->relocations);
}

struct symbol_cursor {
    Elf_Scn *section;
    GElf_Shdr header;
    int index;
    GElf_Sym symbol;
};

/* Move to the next entry of the symbol table; false at the end. The cursor starts zeroed. */
static bool next_symbol(const struct image *image, struct symbol_cursor *at)
{
    while (at->header.sh_type != SHT_SYMTAB)
        if (!gelf_getshdr(at->section = elf_nextscn(image->elf, at->section), &at->header))
            return false;
    return gelf_getsym(elf_getdata(at->section, NULL), at->index++, &at->symbol) != NULL;
}

static const char *symbol_name(const struct image *image, const struct symbol_cursor *at)
{
    return elf_strptr(image->elf, at->header.sh_link, at->symbol.st_name);
}

uintptr_t image_symbol(const struct image *image, const char *name)
{
    for (struct symbol_cursor at = { 0 }; next_symbol(image, &at);)
        if (at.symbol.st_shndx != SHN_UNDEF && at.symbol.st_shndx != SHN_ABS &&
            strcmp(symbol_name(image, &at), name) == 0)
            return at.symbol.st_value;
    return 0;
}

/* Sets the bytes of each variable, and if to true, those of its gap. */
static void mark_variables(const struct image *image, bool *bytes, bool value)
{
    for (struct symbol_cursor at = { 0 }; next_symbol(image, &at);)
        if (GELF_ST_TYPE(at.symbol.st_info) == STT_OBJECT && at.symbol.st_size &&
            span_holds(image->globals, at.symbol.st_value))
            memset(bytes + (at.symbol.st_value - image->globals.start), value,
                   at.symbol.st_size + (value ? gap_after(at.symbol.st_size) : 0));
}

bool *image_gaps(const struct image *image)
{
    bool *gaps = memory_new(image->globals.end - image->globals.start + LARGEST_GAP, sizeof *gaps);
    mark_variables(image, gaps, true);
    mark_variables(image, gaps, false);
    return gaps;
}

bool *image_functions(const struct image *image, bool (*chosen)(const char *symbol))
{
    bool *bytes = memory_new(image->code.end - image->code.start, sizeof *bytes);
    for (struct symbol_cursor at = { 0 }; next_symbol(image, &at);)
        if (span_holds(image->code, at.symbol.st_value) && chosen(symbol_name(image, &at)))
            memset(bytes + (at.symbol.st_value - image->code.start), true, at.symbol.st_size);
    return bytes;
}

bool image_imports(const struct image *image, const char *names)
{
    for (size_t i = 0; i < image->relocation_count; i++) {
        const char *name = image->relocations[i].import;
        if (name && text_has_word(names, name, strlen(name)))
            return true;
    }
    return false;
}

static bool protect(const struct image *image, char *base, struct span span, int rights)
{
    const uintptr_t start = page_start(span.start);
    return mprotect(base + (start - image->whole.start), span.end - start, rights) == 0;
}

char *image_map(const struct image *image, size_t room, uintptr_t (*resolve)(const char *name),
                struct error *error)
{
    const uintptr_t origin = image->whole.start;
    char *base = mmap(NULL, image->globals.start + room - origin, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED) {
        error_limit(error, "no room for the solution's variables: %s", strerror(errno));
        return NULL;
    }
    const char *bytes = elf_rawfile(image->elf, NULL);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            memcpy(base + (segment.p_vaddr - origin), bytes + segment.p_offset, segment.p_filesz);
    for (size_t i = 0; i < image->relocation_count; i++) {
        const struct relocation *entry = &image->relocations[i];
        const uintptr_t word =
            entry->addend + (entry->import ? resolve(entry->import) : (uintptr_t)base - origin);
        memcpy(base + (entry->address - origin), &word, sizeof word);
    }
    __builtin___clear_cache(base + (image->code.start - origin), base + (image->code.end - origin));
    if (protect(image, base, (struct span){ origin, page_start(image->globals.start) },
                PROT_READ) &&
        protect(image, base, image->code, PROT_READ | PROT_EXEC))
        return base;
    error_limit(error, "the system will not run the solution's code: %s", strerror(errno));
    return NULL;
}
