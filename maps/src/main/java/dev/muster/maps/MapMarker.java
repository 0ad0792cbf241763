package dev.muster.maps;

/** A point that is drawn over the tiles, with a few characters in it. */
public record MapMarker(String label, Bounds at) {}
