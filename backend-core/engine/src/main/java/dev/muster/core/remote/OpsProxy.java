package dev.muster.core.remote;

import static java.util.Objects.requireNonNull;

import dev.muster.core.api.OpsBinding;
import dev.muster.core.ops.Inspector;
import dev.muster.core.ops.OpsEndpoint;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Implements an interface of {@link OpsEndpoint}s by sending each call to a node. */
final class OpsProxy implements InvocationHandler {
    private final Map<Method, OpsBinding> calls;
    private final Function<OpsBinding.Request, CompletableFuture<?>> send;
    private final List<Object> delegates;

    private OpsProxy(Class<?> type, Function<OpsBinding.Request, CompletableFuture<?>> send, List<Object> delegates) {
        calls = OpsBinding.declaredBy(type);
        this.send = send;
        this.delegates = delegates;
    }

    /**
     * A method that is no endpoint goes to the delegate that implements it. One that has no delegate must return a
     * further interface of endpoints, as {@link Inspector#riders} does.
     */
    static <T> T of(Class<T> type, Function<OpsBinding.Request, CompletableFuture<?>> send, Object... delegates) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, new OpsProxy(type, send, List.of(delegates))));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] arguments)
            throws Throwable {
        OpsBinding call = calls.get(method);
        if (call != null) {
            return send.apply(call.request(arguments == null ? List.of() : Arrays.asList(arguments)));
        } else if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        } else if (method.getName().equals("equals")) {
            return proxy == requireNonNull(arguments)[0];
        }
        Optional<Object> delegate = Stream.concat(Stream.of(this), delegates.stream())
                .filter(method.getDeclaringClass()::isInstance)
                .findFirst();
        try {
            return delegate.isPresent() ? method.invoke(delegate.get(), arguments) : of(method.getReturnType(), send);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
