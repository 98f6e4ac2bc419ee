import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Stress ROUNDS PACKAGE...: runs each package's H2O on a JVM, and throws if one goes wrong. */
public final class Stress {
    private static final int MOLECULES = 4, PATIENCE_SECONDS = 20;

    private Stress() { }

    public static void main(String[] arguments) throws Exception {
        Random random = new Random(1);
        for (String name : Arrays.copyOfRange(arguments, 1, arguments.length)) {
            for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
                String bonded = run(Class.forName(name + ".H2O"), random);
                if (!bonded.matches("(HHO|HOH|OHH)*")) {
                    throw new AssertionError(name + " made " + bonded);
                }
            }
        }
    }

    private static String run(Class<?> type, Random random) throws Exception {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        Object solution = constructor.newInstance();
        List<String> atoms = new ArrayList<>(Collections.nCopies(2 * MOLECULES, "hydrogen"));
        atoms.addAll(Collections.nCopies(MOLECULES, "oxygen"));
        Collections.shuffle(atoms, random);
        StringBuffer bonded = new StringBuffer();
        List<CompletableFuture<Object>> results = new ArrayList<>();
        for (String atom : atoms) {
            Method entry = type.getMethod(atom, Runnable.class);
            entry.setAccessible(true);
            Runnable release = () -> {
                Thread.yield();
                bonded.append(Character.toUpperCase(atom.charAt(0)));
            };
            CompletableFuture<Object> result = new CompletableFuture<>();
            results.add(result);
            Thread thread = new Thread(() -> {
                try {
                    result.complete(entry.invoke(solution, release));
                } catch (ReflectiveOperationException thrown) {
                    result.completeExceptionally(thrown);
                }
            });
            thread.setDaemon(true);
            thread.start();
        }
        for (CompletableFuture<Object> result : results) {
            result.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        }
        return bonded.toString();
    }
}
