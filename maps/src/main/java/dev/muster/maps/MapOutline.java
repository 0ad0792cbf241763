package dev.muster.maps;

/** A box that is drawn over the heat. Its label, unless that is empty, is shown in a badge at its corner. */
public record MapOutline(Bounds bounds, String label, boolean dashed) {}
