# Long runs over mutants of users' files: see assets/docs/fuzzing.md.
.PHONY: mutants native-mutants
mutants: $(BUILD)/tests/unit/test_mutants
	$(Q)$< $(or $(MUTANTS),2000)

native-mutants: $(BUILD)/tests/mutants/native
	$(Q)$< $(or $(MUTANTS),200)

$(BUILD)/tests/mutants/native.o: | needs-test
$(BUILD)/tests/mutants/native: %: %.o $(BUILD)/support.a $(BUILD)/core.a | $(BUILD)/h2oviz
	$(Q)$(LINK) -o $@ $^ $(LIBS) $(TEST_LIBS)

# So that CI at least builds it.
benchmarks: $(BUILD)/tests/mutants/native
