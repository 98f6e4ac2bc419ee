# `make arm64`: cross-compile with gcc and with clang, and test each result under qemu-user.
ARM64_TESTS ?= tests/cli/test_verify_solutions.c tests/cli/test_free_threads.c tests/screen/test_keys.c

ARM64 := aarch64-linux-gnu
ARM64_CC_gcc := $(ARM64)-gcc
ARM64_CXX_gcc := $(ARM64)-g++
ARM64_CC_clang := clang --target=$(ARM64)
ARM64_CXX_clang := clang++ --target=$(ARM64)

.PHONY: arm64 arm64-gcc arm64-clang
arm64:
	$(Q)$(MAKE) arm64-gcc
	$(Q)$(MAKE) arm64-clang

arm64-gcc arm64-clang: arm64-%: $(ARM64_TESTS:%.c=$(BUILD)/%) | needs-arm64
	$(Q)PKG_CONFIG_LIBDIR=/usr/lib/$(ARM64)/pkgconfig $(MAKE) all BUILD=$(BUILD)/$@ \
		CC='$(ARM64_CC_$*)' OBJCOPY=$(ARM64)-objcopy
	$(Q)CC='$(ARM64_CC_$*)' CXX='$(ARM64_CXX_$*)' sh tests/arm64/emulate.sh $(abspath $(BUILD)/$@) $^
