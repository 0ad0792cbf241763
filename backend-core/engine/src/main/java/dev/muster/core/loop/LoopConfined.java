package dev.muster.core.loop;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a class that has no locks, because only its {@link Loop} touches its mutable state. Another thread must go
 * through {@link Loop#execute} or {@link Loop#call}.
 *
 * <p>The tests enforce it. They fail if anything but a loop reads or writes a field of such a class, or of a class
 * nested in it, that is not final or that holds a collection. Volatile fields, concurrent collections and
 * whatever runs inside such a class's constructor are exempt.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface LoopConfined {}
