/** Everything that a user can ask for goes through one registry here, so that no button or shortcut can miss the gate. */
@NullMarked
package dev.muster.console.action;

import org.jspecify.annotations.NullMarked;
