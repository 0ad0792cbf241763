/** Tokens: signing them, verifying them against a secret or a login provider's keys, and the roles that they give. */
@NullMarked
package dev.muster.core.auth;

import org.jspecify.annotations.NullMarked;
