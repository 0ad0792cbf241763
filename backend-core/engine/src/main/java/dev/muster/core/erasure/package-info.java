/**
 * What every feature needs for erasing a user: fences, which stop late writes from bringing the user back, and
 * {@link dev.muster.core.erasure.UserDataSite}, by which each feature says where it keeps their data.
 */
@NullMarked
package dev.muster.core.erasure;

import org.jspecify.annotations.NullMarked;
