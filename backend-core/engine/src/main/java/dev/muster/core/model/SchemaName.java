package dev.muster.core.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The name of a record's schema in {@code /openapi.json}. Every record that the HTTP API takes or gives needs one.
 * Generated clients use these names, so a released one stays, whatever the record is later called.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface SchemaName {
    String value();

    /** An earlier name, which the document keeps as a reference to this one. */
    String alias() default "";
}
