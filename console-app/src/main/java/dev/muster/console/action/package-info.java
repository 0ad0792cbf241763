/**
 * Everything that the user can run goes through one registry here, so that no button or shortcut can bypass the
 * read-only lock.
 */
@NullMarked
package dev.muster.console.action;

import org.jspecify.annotations.NullMarked;
