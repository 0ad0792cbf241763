package dev.muster.core.ops;

import dev.muster.core.auth.Role;
import dev.muster.core.model.Position;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a method of {@link Inspector}, {@link Operator} or their parts as an HTTP endpoint. This is its only
 * declaration: the node's handler, the call that {@code --url} makes and the OpenAPI entry are all derived from it.
 *
 * <p>The method returns a future of a record, or of {@code Void} for a 204. Each argument is one of:
 *
 * <ul>
 *   <li>a value in the path or the query, marked with {@link Param};
 *   <li>a record whose components are marked with {@link Param};
 *   <li>a {@link TimeRange} or a {@link Position}, which always have the same query parameters;
 *   <li>any other record, which is the JSON body.
 * </ul>
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface OpsEndpoint {
    /** The method and the path, such as {@code GET /v1/ops/users/{id}}. */
    String at();

    /** {@code SUPPORT} lets operators call it too. */
    Role role();

    /** One line for the OpenAPI document. */
    String summary();
}
