# `make fuzz`: see assets/docs/fuzzing.md. libFuzzer comes with clang, whatever CC is.
FUZZ ?= *
SECONDS ?= 60
FUZZ_CC ?= clang

FUZZ_BUILD := build/fuzz
FUZZ_NAMES := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_$(FUZZ).c))
FUZZ_PROGRAMS := $(FUZZ_NAMES:%=$(FUZZ_BUILD)/tests/fuzz/fuzz_%)
FUZZ_SOURCES := $(filter src/base/% src/model/% src/cli/check/% src/program/flow/% \
	%/course/progress.c %/cpp_outline.c %/cpp_chance.c %/java/outline.c,$(CORE_SOURCES)) \
	tests/fuzz/input.c $(patsubst %,tests/support/%.c,loading reading scratch test)
FUZZ_COMPILE := $(FUZZ_CC) $(LANGUAGE) $(WARNINGS) $(FLAGS_asan) -fsanitize=fuzzer
FUZZ_SEEDS_scenario := scenarios
FUZZ_SEEDS_progress := tests/progress
FUZZ_SEEDS_outline := assets/exercises tests/solutions
FUZZ_SEEDS_flow := $(FUZZ_BUILD)/seeds/flow

# The parser of C takes what the preprocessor leaves. System headers would make a seed too long.
$(FUZZ_SEEDS_flow): $(wildcard tests/solutions/*.c)
	@mkdir -p $@ && touch $@
	$(Q)for file in $^; do { \
		echo 'typedef int sem_t, pthread_t, pthread_mutex_t, pthread_cond_t, pthread_barrier_t;'; \
		grep -v '# *include' $$file; } | $(FUZZ_CC) -E -P -w - >$@/$${file##*/} || true; done

# One at a time, so that each has a core and the output is readable.
.PHONY: fuzz
fuzz: $(FUZZ_PROGRAMS) | $(if $(filter flow,$(FUZZ_NAMES)),$(FUZZ_SEEDS_flow))
	$(if $^,,$(error there is no tests/fuzz/fuzz_$(FUZZ).c))
	$(Q)$(foreach name,$(FUZZ_NAMES),mkdir -p $(FUZZ_BUILD)/corpus/$(name) && echo fuzz_$(name) && \
		CMOCKA_TEST_ABORT=1 $(FUZZ_BUILD)/tests/fuzz/fuzz_$(name) -max_total_time=$(SECONDS) \
		-timeout=10 -max_len=2048 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
		-dict=tests/fuzz/words.dict -artifact_prefix=$(FUZZ_BUILD)/$(name)- \
		$(FUZZ_BUILD)/corpus/$(name) $(FUZZ_SEEDS_$(name)) &&) true

$(FUZZ_PROGRAMS): %: %.o $(FUZZ_SOURCES:%.c=$(FUZZ_BUILD)/%.o) \
		$(patsubst %,$(BUILD)/%.c,scenarios challenges solutions)
	$(call say,LINK,$@)
	$(Q)$(FUZZ_COMPILE) -o $@ $^ $(LIBS) $(TEST_LIBS)

# For CI, which has no time to fuzz: each target must compile, and FUZZ_SOURCES must be all that it
# needs. These programs lack libFuzzer, and are never run.
FUZZ_LINKS := $(FUZZ_NAMES:%=$(BUILD)/tests/fuzz/fuzz_%.linked)
.PHONY: fuzz-links
fuzz-links: $(FUZZ_LINKS)
$(FUZZ_LINKS): %.linked: %.o $(FUZZ_SOURCES:%.c=$(BUILD)/%.o) \
		$(patsubst %,$(BUILD)/%.o,scenarios challenges solutions)
	$(call say,LINK,$@)
	$(Q)$(LINK) -Wl,--defsym=main=LLVMFuzzerTestOneInput -o $@ $^ $(LIBS) $(TEST_LIBS)

$(FUZZ_BUILD)/%.o: %.c | needs-build needs-test
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(Q)$(FUZZ_COMPILE) -MMD -MP -c -o $@ $<

-include $(wildcard $(C_SOURCES:%.c=$(FUZZ_BUILD)/%.d))
