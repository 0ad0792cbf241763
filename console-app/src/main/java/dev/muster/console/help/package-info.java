/** What F1 opens: the keys, the glossary, and a tour that drives the demo's real screens. */
@NullMarked
package dev.muster.console.help;

import org.jspecify.annotations.NullMarked;
