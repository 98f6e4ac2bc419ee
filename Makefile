BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES := ncursesw libcyaml yaml-0.1 jansson libxxhash
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
ALL_CFLAGS = -std=c11 -D_GNU_SOURCE -pthread -Isrc $(WARNINGS) \
	$(filter-out -D_XOPEN_SOURCE% -D_DEFAULT_SOURCE,$(shell pkg-config --cflags $(PACKAGES))) $(CFLAGS)
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm

SOURCES := $(filter-out src/cli/main.c,$(wildcard src/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/scenarios.o $(BUILD)/sources.o

$(BUILD)/h2oviz: $(BUILD)/src/cli/main.o $(BUILD)/core.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/core.a: $(OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/scenarios.o: scenarios $(wildcard scenarios/*.yaml)
	@mkdir -p $(@D)
	sh src/base/embed.sh embedded_scenarios $(sort $(filter %.yaml,$^)) | $(CC) $(ALL_CFLAGS) -xc -c -o $@ -

$(BUILD)/sources.o: $(wildcard src/strategies/*.c)
	@mkdir -p $(@D)
	sh src/base/embed.sh embedded_sources $(sort $^) | $(CC) $(ALL_CFLAGS) -xc -c -o $@ -

$(BUILD)/tests/unit/%: $(BUILD)/tests/unit/%.o $(BUILD)/core.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

.SECONDARY:
-include $(wildcard $(BUILD)/*/*/*.d)
