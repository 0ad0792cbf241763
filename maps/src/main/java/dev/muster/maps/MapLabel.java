package dev.muster.maps;

/**
 * A name that the map may show, if there is room.
 *
 * @param x projected, like {@code y}
 * @param degrees how far the text is turned clockwise
 * @param namesData whether it names some of the heat or the user's overlay, which makes it stronger
 */
record MapLabel(String text, Style style, double x, double y, double degrees, boolean namesData) {
    enum Style {
        /** A city or a town that is small in the view, so that its name stands beside a dot. */
        MAJOR_POINT(12.5, true),
        POINT(11, true),
        /** A city, a town or a district that fills part of the view, so that its name lies across it. */
        CITY(16, false),
        TOWN(12.5, false),
        DISTRICT(9.5, false),
        VENUE(11, true),
        STREET(10, false),
        BADGE(10.5, false),
        MARKER(10.5, false);

        final double size;
        final boolean hasDot;

        Style(double size, boolean hasDot) {
            this.size = size;
            this.hasDot = hasDot;
        }
    }
}
