package dev.muster.core.testing;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.muster.core.loop.Loop;
import dev.muster.core.loop.LoopConfined;
import dev.muster.core.socket.NettyLoop;
import io.netty.util.internal.ThreadExecutorMap;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.description.field.FieldDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.pool.TypePool;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Enforces {@link LoopConfined} in every test, on the nodes that run in the test's own process. It rewrites those classes
 * as they load, so that each use of a mutable field first checks the thread. If the class knows its loop, that must be the one. A use off the loop is recorded and fails
 * the test at its end, because a future would swallow an exception. Among tests that overlap, it fails the next to end.
 */
public final class LoopCheck implements BeforeAllCallback, AfterEachCallback {
    private static final TypePool TYPES = TypePool.Default.ofSystemLoader();
    private static final String LOOP = Type.getInternalName(Loop.class);
    private static final Map<String, Throwable> VIOLATIONS = new ConcurrentHashMap<>();

    /** A real loop is a Netty thread that Muster started. A simulated loop marks its tasks with {@link #run}. */
    private static final ThreadLocal<Boolean> ON_LOOP =
            ThreadLocal.withInitial(() -> ThreadExecutorMap.currentExecutor() != null
                    && Thread.currentThread().getName().startsWith("muster-"));

    /** The simulated loop whose task is running. */
    private static final ThreadLocal<Loop> SIMULATED = new ThreadLocal<>();

    private static boolean installed;

    @Override
    public void beforeAll(ExtensionContext context) throws UnmodifiableClassException {
        install();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Map<String, Throwable> found = takeViolations();
        if (!found.isEmpty()) {
            // The stack goes in the message, because Surefire trims a cause down to the test's own frames.
            StringWriter stack = new StringWriter();
            found.values().iterator().next().printStackTrace(new PrintWriter(stack));
            throw new AssertionError("Used off the loop: " + found.keySet() + "\n" + stack);
        }
    }

    /** For the simulation, which has one thread: runs a task as if on a loop or, given null, as if on a store's thread. */
    public static void run(Loop loop, Runnable task) {
        boolean wasOnLoop = ON_LOOP.get();
        Loop before = SIMULATED.get();
        ON_LOOP.set(loop != null);
        SIMULATED.set(loop);
        try {
            task.run();
        } finally {
            ON_LOOP.set(wasOnLoop);
            SIMULATED.set(before);
        }
    }

    /** For a test of a class that is confined to a loop, but is given none. */
    public static void runAsIfOnALoop(Runnable task) {
        run(null, () -> {
            ON_LOOP.set(true);
            task.run();
        });
    }

    /** The rewritten classes call this before they read a field of an object that knows its loop. */
    public static void reading(Loop owner, String field) {
        Loop simulated = SIMULATED.get();
        if (simulated == null
                ? owner instanceof NettyLoop && !owner.isCurrent()
                : owner != null && !simulated.equals(owner)) {
            record(field);
        } else {
            using(field);
        }
    }

    /** The rewritten classes call this. */
    public static void using(String field) {
        if (!ON_LOOP.get()) {
            record(field);
        }
    }

    private static void record(String field) {
        if (!isInAConstructor()) {
            VIOLATIONS.computeIfAbsent(
                    field,
                    first -> new Throwable(
                            field + " on " + Thread.currentThread().getName()));
        }
    }

    /**
     * {@link Loop#on} calls this. Off the loop its result may be complete before the caller adds the next step, which
     * then runs on the caller's thread. That is rare, so the call itself is what counts.
     */
    public static void returningToTheLoop(Loop loop) {
        if (!ON_LOOP.get() || (SIMULATED.get() != null && !SIMULATED.get().equals(loop))) {
            StackWalker.StackFrame caller = StackWalker.getInstance()
                    .walk(frames -> frames.skip(2).findFirst())
                    .orElseThrow();
            record("Loop.on in " + caller.getFileName() + ":" + caller.getLineNumber());
        }
    }

    static Map<String, Throwable> takeViolations() {
        Map<String, Throwable> found = new TreeMap<>(VIOLATIONS);
        VIOLATIONS.keySet().removeAll(found.keySet());
        return found;
    }

    /** Constructors are exempt, because a node is built on another thread before its loop has any work. */
    private static boolean isInAConstructor() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<init>")
                        && isConfined(frame.getClassName().replace('.', '/'))));
    }

    private static synchronized void install() throws UnmodifiableClassException {
        if (!installed) {
            installed = true;
            Instrumentation jvm = ByteBuddyAgent.install();
            jvm.addTransformer(new Rewriter(), true);
            for (Class<?> loaded : jvm.getAllLoadedClasses()) {
                if (jvm.isModifiableClass(loaded) && isRewritten(Type.getInternalName(loaded))) {
                    jvm.retransformClasses(loaded);
                }
            }
        }
    }

    private static boolean isRewritten(String type) {
        return type.equals(LOOP) || isConfined(type);
    }

    private static boolean isConfined(String type) {
        return type.startsWith("dev/muster/core/")
                && describe(outermost(type)).getDeclaredAnnotations().isAnnotationPresent(LoopConfined.class);
    }

    private static boolean isMutable(String owner, String name) {
        TypeDescription type = describe(owner);
        return !type.isRecord()
                && type.getDeclaredFields().filter(named(name)).stream()
                        .anyMatch(field -> !field.isVolatile()
                                && !field.isSynthetic()
                                && (!field.isFinal() || isPlainCollection(field)));
    }

    private static boolean hasLoop(String owner) {
        return describe(owner).getDeclaredFields().filter(named("loop")).stream()
                .anyMatch(field -> field.getType().represents(Loop.class));
    }

    private static boolean isPlainCollection(FieldDescription field) {
        TypeDescription type = field.getType().asErasure();
        return (type.isAssignableTo(Collection.class) || type.isAssignableTo(Map.class))
                && !type.getName().startsWith("java.util.concurrent.");
    }

    private static String outermost(String type) {
        return type.replaceFirst("\\$.*", "");
    }

    private static TypeDescription describe(String type) {
        return TYPES.describe(type.replace('/', '.')).resolve();
    }

    private static final class Rewriter implements ClassFileTransformer {
        @Override
        public byte[] transform(
                ClassLoader loader, String type, Class<?> loaded, ProtectionDomain domain, byte[] bytes) {
            if (type == null || !isRewritten(type)) {
                return null;
            }
            ClassReader reader = new ClassReader(bytes);
            // Given the reader, the writer keeps the constant pool's order. With a new order, Java 17 can throw
            // NoSuchFieldError in a class that was loaded before the check was installed, as by a jqwik test.
            ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
            reader.accept(
                    new ClassVisitor(Opcodes.ASM9, writer) {
                        @Override
                        public MethodVisitor visitMethod(
                                int access, String name, String descriptor, String signature, String[] exceptions) {
                            MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
                            if (type.equals(LOOP) && name.equals("on")) {
                                return new EntryCheck(method);
                            }
                            return name.equals("<init>") ? method : new FieldChecks(method);
                        }
                    },
                    0);
            return writer.toByteArray();
        }
    }

    private static final class EntryCheck extends MethodVisitor {
        EntryCheck(MethodVisitor method) {
            super(Opcodes.ASM9, method);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            super.visitVarInsn(Opcodes.ALOAD, 0);
            super.visitMethodInsn(
                    Opcodes.INVOKESTATIC,
                    Type.getInternalName(LoopCheck.class),
                    "returningToTheLoop",
                    "(L" + LOOP + ";)V",
                    false);
        }
    }

    private static final class FieldChecks extends MethodVisitor {
        FieldChecks(MethodVisitor method) {
            super(Opcodes.ASM9, method);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            if ((opcode == Opcodes.GETFIELD || opcode == Opcodes.PUTFIELD)
                    && isConfined(owner)
                    && isMutable(owner, name)) {
                boolean knowsItsLoop = opcode == Opcodes.GETFIELD && hasLoop(owner);
                if (knowsItsLoop) {
                    super.visitInsn(Opcodes.DUP);
                    super.visitFieldInsn(Opcodes.GETFIELD, owner, "loop", "L" + LOOP + ";");
                }
                super.visitLdcInsn(describe(owner).getSimpleName() + "." + name);
                super.visitMethodInsn(
                        Opcodes.INVOKESTATIC,
                        Type.getInternalName(LoopCheck.class),
                        knowsItsLoop ? "reading" : "using",
                        "(" + (knowsItsLoop ? "L" + LOOP + ";" : "") + "Ljava/lang/String;)V",
                        false);
            }
            super.visitFieldInsn(opcode, owner, name, descriptor);
        }
    }
}
