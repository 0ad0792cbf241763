package dev.muster.maps;

/** A point that is drawn over the heat shapes, with a label of a few characters. */
public record MapMarker(String label, Bounds at) {}
