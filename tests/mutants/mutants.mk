# Long runs over mutants of users' files: see assets/docs/verify.md.
.PHONY: mutants
mutants: $(BUILD)/tests/unit/test_mutants
	$(Q)$< $(or $(MUTANTS),2000)
