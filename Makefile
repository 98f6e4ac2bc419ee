# assets/docs/building.md lists the targets and variables.
VERSION := 1.0.0
# The soname's number changes only if a program linked with the library would stop working.
SONAME := libh2osync.so.1
SHARED_LIBRARY := libh2osync.so.$(VERSION)
PREFIX ?= /usr/local
# Some shells pass PREFIX=~/.local on as it was typed.
override PREFIX := $(if $(filter ~/%,$(PREFIX)),$(PREFIX:~/%=$(HOME)/%),$(PREFIX))
OBJCOPY ?= objcopy
VARIANT ?= release
BUILD ?= $(if $(filter release,$(VARIANT)),build,build/$(VARIANT))
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
ARGS ?= threads
BENCH ?= *
TESTS ?= $(wildcard $(foreach kind,screen cli unit,tests/$(kind)/test_*.c))

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif

Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-5s %s\n' $1 $2)
quote = '$(subst ','\'',$1)'
PACKAGES_SH = CC=$(call quote,$(CC)) PKG_CONFIG=$(call quote,$(PKG_CONFIG)) \
	CLANG_FORMAT=$(CLANG_FORMAT) CLANG_TIDY=$(CLANG_TIDY) sh assets/scripts/packages.sh

# `deps` and `clean` change what make would find, so the other goals wait for a second make.
FIRST_GOALS := $(filter deps clean,$(MAKECMDGOALS))
LATER_GOALS := $(filter-out deps clean,$(MAKECMDGOALS))
ifneq ($(FIRST_GOALS),)

.PHONY: $(MAKECMDGOALS) later-goals
# The tests need a browser and a JDK, which is too much to install for a first lesson.
TEST_GROUP := $(if $(filter-out all run install install-library,$(or $(LATER_GOALS),test)),test)
deps:
	$(Q)$(PACKAGES_SH) install build $(TEST_GROUP) $(filter lint format bench picture fuzz arm64,$(LATER_GOALS))
clean:
	$(Q)rm -rf $(BUILD)
$(LATER_GOALS): later-goals
	@:
later-goals: $(FIRST_GOALS)
	$(Q)$(MAKE) $(LATER_GOALS)

else

IS_CLANG := $(findstring clang,$(shell $(CC) --version 2>/dev/null))
FLAGS_release :=
FLAGS_debug := -O0 -g3
FLAGS_asan := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
# The checker rewinds coroutine stacks, so calls and returns do not pair up, and TSan's own record
# of the call stack would overflow. Without that record a report names the racing lines only.
FLAGS_tsan = -O1 -g -fsanitize=thread $(if $(IS_CLANG),\
	-fno-sanitize-thread-func-entry-exit,--param=tsan-instrument-func-entry-exit=0)
ifeq ($(origin FLAGS_$(VARIANT)),undefined)
$(error VARIANT is release, debug, asan or tsan, not "$(VARIANT)")
endif

LIBRARIES := ncursesw libcyaml yaml-0.1 jansson libxxhash libdw libelf
pkg = $(shell $(PKG_CONFIG) $1 2>/dev/null)
# _GNU_SOURCE covers the feature macros that ncurses asks for.
LIBRARY_FLAGS := $(filter-out -D_XOPEN_SOURCE% -D_DEFAULT_SOURCE,\
	$(call pkg,--cflags $(LIBRARIES)) $(call pkg,--cflags cmocka))
LIBS := $(call pkg,--libs $(LIBRARIES)) -lm $(LDLIBS)
TEST_LIBS := $(call pkg,--libs cmocka) -lutil
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
# Integer constants are enumerators here, and C gives those the type int.
WARNINGS += $(if $(IS_CLANG),-Wno-enum-float-conversion)
# The built-in strategies are shown on screen, so they include their header by a short path.
INCLUDE_PATH := -Isrc -Itests -iquote src/strategies
LANGUAGE := -std=c11 -D_GNU_SOURCE -DVERSION=\"$(VERSION)\" -pthread $(INCLUDE_PATH) $(LIBRARY_FLAGS) $(CPPFLAGS)
COMPILE := $(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) $(FLAGS_$(VARIANT))
LINK := $(CC) -pthread $(CFLAGS) $(FLAGS_$(VARIANT)) $(LDFLAGS)

CORE_SOURCES := $(filter-out src/cli/main.c,$(sort $(shell find src -name '*.c')))
SUPPORT_SOURCES := $(wildcard tests/support/*.c)
SCENARIOS := $(sort $(wildcard scenarios/*.yaml))
EXERCISES := $(sort $(wildcard $(addprefix assets/exercises/*.,c cpp py java)))
CPP_HEADERS := $(sort $(wildcard src/program/languages/cpp/*.hpp))
CHALLENGES := $(sort $(wildcard scenarios/challenges/*))
STRATEGIES := $(sort $(wildcard src/strategies/builtin/*.c) src/h2osync/h2osync.c)
PYTHON_FRONT_END := $(sort $(wildcard src/program/languages/python/*.py src/program/languages/python/library/*.py))
JAVA_LIBRARY := $(sort $(wildcard src/program/languages/java/library/*.java))
EMBEDDED := challenges solutions exercises page scenarios sources python java
TEST_PROGRAMS := $(TESTS:%.c=$(BUILD)/%)
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/bench_$(BENCH).c))
C_FILES := $(sort $(shell find src tests assets -name '*.[ch]'))
C_SOURCES := $(filter %.c,$(C_FILES))

.PHONY: install install-library install-manual uninstall dist picture
.PHONY: all run test frames bench benchmarks lint lint-format lint-includes lint-python format FORCE
all: $(BUILD)/h2oviz $(BUILD)/libh2osync.a $(BUILD)/$(SHARED_LIBRARY)

run: $(BUILD)/h2oviz
	$(Q)$< $(ARGS)

test: $(TEST_PROGRAMS)
	$(Q)sh assets/scripts/run-tests.sh $^

frames: $(BUILD)/tests/unit/test_frames
	$(Q)mkdir -p tests/frames && rm -f tests/frames/*.txt
	$(Q)$< --rewrite >$<.log 2>&1 || { cat $<.log; false; }

benchmarks: $(BENCH_PROGRAMS)

bench: $(BENCH_PROGRAMS) | needs-bench
	$(if $^,,$(error there is no tests/bench/bench_$(BENCH).c))
	$(Q)status=0; for program in $^; do $$program $(PARTS) || status=1; done; exit $$status

lint: lint-format lint-includes lint-python $(C_SOURCES:%=$(BUILD)/lint/%.ok)

lint-python: | needs-lint
	$(Q)flake8 --max-line-length=110 --per-file-ignores='*/ok_pasted.py:F821' \
		$(shell find src tests assets -name '*.py')
	$(Q)MYPYPATH=src/program/languages/python/library mypy --strict --no-error-summary \
		--cache-dir=$(BUILD)/lint/mypy $(PYTHON_FRONT_END) $(wildcard assets/*.py)

lint-format: | needs-format
	$(Q)$(CLANG_FORMAT) --dry-run --Werror $(C_FILES) $(CPP_HEADERS)

# tsort fails if includes make a cycle: first among the groups, then among the modules within them.
INCLUDES = grep -rE '^\#include "\w+/' src | grep -v '"sync/'
lint-includes:
	$(Q)$(INCLUDES) | sed -E 's|^src/(\w+)/[^"]*"(\w+)/.*|\1 \2|' | tsort >/dev/null
	$(Q)$(INCLUDES) | sed -E 's|^src/(\w+(/\w+)?)/[^"]*"(\w+(/\w+)?)/.*|\1 \3|' | tsort >/dev/null

format: | needs-format
	$(Q)$(CLANG_FORMAT) -i $(C_FILES) $(CPP_HEADERS)

PAGES := README.md $(wildcard assets/docs/*.md)
ATTACHMENTS := $(wildcard assets/template.*) assets/client.c assets/screen.gif
ROOT = $(call quote,$(DESTDIR)$(PREFIX))
MANUAL = $(ROOT)/share/doc/h2oviz

install: install-library install-manual $(BUILD)/h2oviz
	$(Q)install -D -m 755 $(BUILD)/h2oviz $(ROOT)/bin/h2oviz
	$(Q)install -D -m 644 assets/h2oviz.1 $(ROOT)/share/man/man1/h2oviz.1
	$(Q)install -D -m 644 assets/h2oviz.bash $(ROOT)/share/bash-completion/completions/h2oviz

# The pages and their attachments go into one folder, so links lose the folders of the checkout.
install-manual:
	$(Q)install -D -m 644 -t $(MANUAL) $(PAGES) $(ATTACHMENTS)
	$(Q)sed -Ei 's#\]\((\.\./|assets/|docs/)+#](#g' $(addprefix $(MANUAL)/,$(notdir $(PAGES)))
	$(Q)install -D -m 644 -t $(MANUAL)/scenarios $(SCENARIOS)
	$(Q)install -D -m 644 -t $(MANUAL)/scenarios/challenges $(CHALLENGES)

# A client records the library's folder, so that it runs without ldconfig or LD_LIBRARY_PATH.
RPATH = $(if $(filter /usr /usr/,$(PREFIX)),, -Wl,-rpath,$${libdir})

install-library: $(BUILD)/libh2osync.a $(BUILD)/$(SHARED_LIBRARY)
	$(Q)install -D -m 644 -t $(ROOT)/lib $^
	$(Q)ln -sf $(SHARED_LIBRARY) $(ROOT)/lib/$(SONAME)
	$(Q)ln -sf $(SONAME) $(ROOT)/lib/libh2osync.so
	$(Q)install -D -m 644 src/h2osync/h2osync.h $(ROOT)/include/h2osync.h
	$(Q){ printf 'prefix=%s\n' $(call quote,$(subst $() ,\ ,$(PREFIX))); \
		sed 's/@VERSION@/$(VERSION)/; s/@RPATH@/$(RPATH)/' src/h2osync/h2osync.pc.in; } | \
		install -D -m 644 /dev/stdin $(ROOT)/lib/pkgconfig/h2osync.pc

uninstall:
	$(Q)rm -f $(addprefix $(ROOT)/,bin/h2oviz include/h2osync.h \
		$(addprefix lib/,libh2osync.a libh2osync.so $(SONAME) $(SHARED_LIBRARY)) \
		lib/pkgconfig/h2osync.pc share/man/man1/h2oviz.1 share/bash-completion/completions/h2oviz \
		$(addprefix share/doc/h2oviz/,$(notdir $(PAGES) $(ATTACHMENTS)) $(SCENARIOS) $(CHALLENGES)))
	$(Q)[ ! -d $(MANUAL) ] || find $(MANUAL) -type d -empty -delete

dist:
	@mkdir -p $(BUILD)
	$(Q)tar -czf $(BUILD)/h2oviz-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
		--transform 's|^|h2oviz-$(VERSION)/|' Makefile README.md src scenarios tests assets \
		.ci .clang-format .clang-tidy .gitignore
	@echo $(BUILD)/h2oviz-$(VERSION).tar.gz

picture: $(BUILD)/h2oviz | needs-picture
	$(Q)sh assets/scripts/picture.sh $(abspath $<) assets/screen.gif

needs-%: FORCE
	@$(PACKAGES_SH) check $*

# These files change only when their text does: new flags or a removed source cause a rebuild.
record = mkdir -p $(@D); echo $(call quote,$1) | cmp -s - $@ || echo $(call quote,$1) >$@
$(BUILD)/flags: FORCE | needs-build
	@$(call record,$(COMPILE) $(LINK) $(LIBS))
$(BUILD)/files: FORCE
	@$(call record,$(CORE_SOURCES) $(SUPPORT_SOURCES) $(SCENARIOS) $(CHALLENGES) $(EXERCISES) $(PYTHON_FRONT_END) $(JAVA_LIBRARY))

$(BUILD)/h2oviz: $(BUILD)/src/cli/main.o $(BUILD)/core.a
	$(call say,LINK,$@)
	$(Q)$(LINK) -o $@ $^ $(LIBS)

# One position-independent object, in which only the header's functions keep their names.
LIBRARY_SOURCES := $(wildcard src/h2osync/*.c) src/base/error.c \
	$(addprefix src/model/chem/,molecule.c formula.c element.c)
$(BUILD)/libh2osync.o: $(LIBRARY_SOURCES) $(wildcard $(LIBRARY_SOURCES:.c=.h)) Makefile
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(COMPILE) -fPIC -fno-semantic-interposition -fno-lto -nostdlib -r -o $@ $(LIBRARY_SOURCES)
	$(Q)$(OBJCOPY) --wildcard -G '!h2osync_*park' -G 'h2osync_*' $@
$(BUILD)/libh2osync.a: $(BUILD)/libh2osync.o
	$(Q)rm -f $@ && $(AR) rcs $@ $<
$(BUILD)/$(SHARED_LIBRARY): $(BUILD)/libh2osync.o
	$(call say,LINK,$@)
	$(Q)$(LINK) -shared -Wl,-soname,$(SONAME) -o $@ $<

$(BUILD)/core.a: $(CORE_SOURCES:%.c=$(BUILD)/%.o) $(EMBEDDED:%=$(BUILD)/%.o)
$(BUILD)/support.a: $(SUPPORT_SOURCES:%.c=$(BUILD)/%.o)
$(BUILD)/core.a $(BUILD)/support.a: $(BUILD)/files
	$(Q)rm -f $@ && $(AR) rcs $@ $(filter %.o,$^)

# Optimized code leaves dead values in registers, which make equal states look different to a search.
$(BUILD)/src/strategies/%.o: private COMPILE += -Og
$(STRATEGIES:%.c=$(BUILD)/%.o): Makefile

# A search's time is spread over many small functions, and these flags save some 6% of it.
# The hash reads whole stacks, so under a sanitizer it must stay in its uninstrumented library.
ifeq ($(VARIANT)$(filter -O2,$(CFLAGS)),release-O2)
$(addprefix $(BUILD)/src/,engine/checker/%.o engine/machine/%.o engine/detect/%.o model/rules/%.o base/table.o): \
	private COMPILE += -O3 -fno-plt -DXXH_INLINE_ALL
endif

# frames.c follows frame pointers from a shim up to the user's function that called it.
$(BUILD)/src/program/libc/%.o $(BUILD)/src/program/loader/adapter.o $(BUILD)/src/program/api/host.o: \
	private COMPILE += -fno-omit-frame-pointer

$(BUILD)/%.o: %.c $(BUILD)/flags
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(Q)$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/scenarios.c: $(SCENARIOS)
$(BUILD)/sources.c: $(STRATEGIES)
$(BUILD)/exercises.c: $(EXERCISES)
$(BUILD)/page.c: $(addprefix src/ui/export/page.,css html js)
$(BUILD)/challenges.c: $(filter %.yaml,$(CHALLENGES))
$(BUILD)/solutions.c: $(filter %.c,$(CHALLENGES))
$(BUILD)/python.c: $(PYTHON_FRONT_END)
$(BUILD)/java.c: $(JAVA_LIBRARY)
$(EMBEDDED:%=$(BUILD)/%.c): src/base/embed.sh $(BUILD)/files
	$(call say,EMBED,$@)
	$(Q)sh src/base/embed.sh embedded_$(basename $(@F)) $(filter-out src/base/embed.sh $(BUILD)/files,$^) >$@
$(EMBEDDED:%=$(BUILD)/%.o): %.o: %.c src/base/embedded.h $(BUILD)/flags
	$(Q)$(COMPILE) -c -o $@ $<

$(BUILD)/core.a: $(BUILD)/cpp_headers.o
$(BUILD)/cpp_headers.o: $(CPP_HEADERS) src/base/embed.sh src/base/embedded.h $(BUILD)/flags
	$(call say,EMBED,$@)
	$(Q)sh src/base/embed.sh embedded_cpp_headers $(CPP_HEADERS) >$(@:.o=.c)
	$(Q)$(COMPILE) -c -o $@ $(@:.o=.c)

ALL_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c tests/bench/bench_*.c))
$(ALL_TESTS:=.o) $(SUPPORT_SOURCES:%.c=$(BUILD)/%.o): | needs-test
$(filter-out $(BUILD)/tests/unit/%,$(ALL_TESTS)): | $(BUILD)/h2oviz
$(ALL_TESTS): %: %.o $(BUILD)/support.a $(BUILD)/core.a
	$(Q)$(LINK) -o $@ $^ $(LIBS) $(TEST_LIBS)

$(BUILD)/tests/cli/test_release: | $(BUILD)/release-client
$(BUILD)/release-client: $(BUILD)/tests/release/library/client.o $(BUILD)/libh2osync.a
	$(Q)$(LINK) -o $@ $^

$(BUILD)/lint/%.ok: % $(shell find .clang-tidy src tests assets -name .clang-tidy) \
		| needs-build needs-test needs-lint
	$(call say,TIDY,$<)
	@mkdir -p $(@D)
	$(Q)$(CC) $(LANGUAGE) -Isrc/h2osync -w -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	$(Q)$(CLANG_TIDY) --quiet $< -- $(LANGUAGE) -Isrc/h2osync $(WARNINGS) >$@.log 2>&1 || { cat $@.log; false; }
	@mv $@.log $@

-include $(wildcard tests/*/*.mk)

.DELETE_ON_ERROR:
-include $(wildcard $(C_SOURCES:%.c=$(BUILD)/%.d) $(C_SOURCES:%=$(BUILD)/lint/%.d))

endif
