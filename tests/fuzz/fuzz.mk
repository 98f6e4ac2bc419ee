# `make fuzz`: see assets/docs/fuzzing.md. libFuzzer comes with clang, whatever CC is.
FUZZ ?= *
SECONDS ?= 60
FUZZ_CC ?= clang

FUZZ_BUILD := build/fuzz
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_$(FUZZ).c))
FUZZ_PROGRAMS := $(FUZZ_NAMES:%=$(FUZZ_BUILD)/tests/fuzz/fuzz_%)
FUZZ_SOURCES := $(filter src/base/% src/model/% src/cli/check/%,$(CORE_SOURCES)) \
	tests/fuzz/input.c $(patsubst %,tests/support/%.c,loading reading test)
FUZZ_COMPILE := $(FUZZ_CC) $(LANGUAGE) $(WARNINGS) $(FLAGS_asan) -fsanitize=fuzzer
FUZZ_SEEDS_scenario := scenarios

# One at a time, so that each has a core and the output is readable.
.PHONY: fuzz
fuzz: $(FUZZ_PROGRAMS)
	$(if $^,,$(error there is no tests/fuzz/fuzz_$(FUZZ).c))
	$(Q)$(foreach name,$(FUZZ_NAMES),mkdir -p $(FUZZ_BUILD)/corpus/$(name) && echo fuzz_$(name) && \
		CMOCKA_TEST_ABORT=1 $(FUZZ_BUILD)/tests/fuzz/fuzz_$(name) -max_total_time=$(SECONDS) \
		-timeout=10 -max_len=2048 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
		-dict=tests/fuzz/words.dict -artifact_prefix=$(FUZZ_BUILD)/$(name)- \
		$(FUZZ_BUILD)/corpus/$(name) $(FUZZ_SEEDS_$(name)) &&) true

$(FUZZ_PROGRAMS): %: %.o $(FUZZ_SOURCES:%.c=$(FUZZ_BUILD)/%.o) $(BUILD)/scenarios.c
	$(call say,LINK,$@)
	$(Q)$(FUZZ_COMPILE) -o $@ $^ $(LIBS) $(TEST_LIBS)

$(FUZZ_BUILD)/%.o: %.c | needs-build needs-test
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(Q)$(FUZZ_COMPILE) -MMD -MP -c -o $@ $<

-include $(wildcard $(C_SOURCES:%.c=$(FUZZ_BUILD)/%.d))
