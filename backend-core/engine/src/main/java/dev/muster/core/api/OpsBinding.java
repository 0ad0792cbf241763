package dev.muster.core.api;

import dev.muster.core.loop.Clock;
import dev.muster.core.ops.OpsEndpoint;
import dev.muster.core.ops.Param;
import dev.muster.core.ops.RoleFiltered;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One {@link OpsEndpoint} declaration, from which both ends are made: the node's endpoint, and a caller's request. */
public final class OpsBinding {
    /**
     * What a caller sends, and what it gets back.
     *
     * @param values those of the path's parameters and the query's, not yet encoded
     */
    public record Request(
            String method,
            String path,
            Map<String, Object> values,
            @Nullable Object body,
            Class<?> answer) {}

    private final Method javaMethod;
    private final OpsEndpoint declared;
    private final String method;
    private final String path;
    private final List<OpsArgument> arguments;
    private final Class<?> answer;

    private OpsBinding(Method javaMethod) {
        this.javaMethod = javaMethod;
        declared = javaMethod.getAnnotation(OpsEndpoint.class);
        String[] at = declared.at().split(" ", 2);
        method = at[0];
        path = at[1];
        arguments = Stream.of(javaMethod.getParameters())
                .map(each -> OpsArgument.of(each.getType(), each.getAnnotatedType(), each.getAnnotation(Param.class)))
                .toList();
        answer = (Class<?>) ((ParameterizedType) javaMethod.getGenericReturnType()).getActualTypeArguments()[0];
    }

    /** Every endpoint that an interface declares, by its Java method. */
    public static Map<Method, OpsBinding> declaredBy(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(each -> each.isAnnotationPresent(OpsEndpoint.class))
                .collect(Collectors.toMap(each -> each, OpsBinding::new));
    }

    /** The caller's end: the request that stands for a call with these arguments. */
    public Request request(List<@Nullable Object> given) {
        Map<String, Object> values = new LinkedHashMap<>();
        Object body = null;
        for (int i = 0; i < arguments.size(); i++) {
            OpsArgument argument = arguments.get(i);
            body = argument instanceof OpsArgument.Body ? given.get(i) : body;
            Iterator<@Nullable Object> written = argument.write(given.get(i)).iterator();
            argument.parameters()
                    .forEach(parameter -> Optional.ofNullable(written.next())
                            .ifPresent(value -> values.put(parameter.name(), value)));
        }
        return new Request(method, path, values, body, answer);
    }

    /** The node's end. {@code target} gives the object whose method is called, which may depend on who is asking. */
    Endpoint endpoint(Function<ApiRequest, ?> target, Clock clock) {
        List<Parameter> query = arguments.stream()
                .flatMap(argument -> argument.parameters().stream())
                .filter(parameter -> !path.contains("{" + parameter.name() + "}"))
                .toList();
        Class<?> body = arguments.stream()
                .filter(OpsArgument.Body.class::isInstance)
                .findFirst()
                .map(argument -> ((OpsArgument.Body) argument).type())
                .orElse(null);
        Access access = switch (declared.role()) {
            case SUPPORT -> Access.SUPPORT;
            case OPERATOR -> Access.OPERATOR;
            case SERVICE -> Access.SERVICE;
        };
        return new Endpoint(
                method,
                path,
                query,
                access,
                declared.summary(),
                body,
                answer,
                request -> handle(target.apply(request), request, clock.now()));
    }

    private CompletableFuture<?> handle(Object target, ApiRequest request, Instant now) {
        Object[] values =
                arguments.stream().map(argument -> argument.read(request, now)).toArray();
        CompletableFuture<?> result = (CompletableFuture<?>) reflectively(() -> javaMethod.invoke(target, values));
        return result.thenApply(value -> value instanceof RoleFiltered whole
                ? whole.forRole(request.staff().role())
                : value);
    }

    /** Makes a reflective call, and throws what the called code threw as itself, so that a refusal stays one. */
    static <T> T reflectively(Callable<T> call) {
        try {
            return call.call();
        } catch (Exception e) {
            throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
        }
    }
}
