.PHONY: lint-java java-stress
lint: lint-java

# The library keeps several classes in a file, and no model has a hash code.
lint-java: | needs-lint
	$(Q)javac -Xlint:all,-auxiliaryclass,-overrides -Werror -d $(BUILD)/lint/java $(JAVA_LIBRARY)
	$(Q)checkstyle -c tests/java/checkstyle.xml $(JAVA_LIBRARY) tests/java/Stress.java \
		$(wildcard assets/*.java assets/exercises/*.java) >$(BUILD)/lint/java.log 2>&1 || \
		{ cat $(BUILD)/lint/java.log; false; }

ROUNDS ?= 100
java-stress: | needs-test
	$(Q)mkdir -p $(BUILD)/java && sh tests/java/compile.sh $(BUILD)/java
	$(Q)java -cp $(BUILD)/java Stress $(ROUNDS) \
		$(basename $(notdir $(wildcard tests/solutions/java/ok_*.java))) >/dev/null
