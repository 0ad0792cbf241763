package dev.muster.core.ops;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names an argument of an {@link OpsEndpoint}. It is in the path if the path has its name in braces, and otherwise in
 * the query, where it may be left out if it is {@code @Nullable}, a flag or a number. It can be text, an id, a date, a time,
 * an enum, a flag or a whole number.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.RECORD_COMPONENT})
public @interface Param {
    String value();

    /** What a query parameter means, for the OpenAPI document. */
    String about() default "";

    /** For a number: its value when it is left out. */
    int byDefault() default 1;

    /** For a number: the most that it may be. The least is 1. */
    int max() default Integer.MAX_VALUE;
}
