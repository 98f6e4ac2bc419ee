# Our C++ library against the real one: see src/program/languages/cpp/README.md.
CPP_NATIVE = $(CXX) -std=c++20 -pthread -o $(BUILD)/cpp-native
CPP_STRESSED := $(shell grep -lE '^class (H2O|Water)' tests/solutions/cpp/ok_* | grep -v ok_worker)

.PHONY: cpp-models
cpp-models: $(BUILD)/h2oviz
	$(Q)$(CPP_NATIVE) tests/cpp/models.cpp && $(BUILD)/cpp-native
	$(Q)CXX=$(call quote,$(CXX)) $< run --strategy tests/cpp/models.cpp --arrivals HHO --quiet
	$(Q)set -e; for sample in $(CPP_STRESSED); do echo $$sample; \
		$(CPP_NATIVE) -I. -DSAMPLE="\"$$sample\"" tests/cpp/stress.cpp; \
		timeout 60 $(BUILD)/cpp-native; done
