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
        MAJOR_POINT(12.5, 5),
        POINT(11, 5),
        /** The same, where the heat is itself drawn as a dot. */
        HEAT_DOT(11, 9),
        /** A city, a town or a district that fills part of the view, so that its name lies across it. */
        CITY(16, 0),
        TOWN(12.5, 0),
        DISTRICT(9.5, 0),
        VENUE(11, 5),
        STREET(10, 0),
        BADGE(10.5, 0),
        ZONE(10.5, 0),
        MARKER(10.5, 0);

        final double size;

        /** The distance from its point to its text, or 0 if the text lies across the point. */
        final double gap;

        Style(double size, double gap) {
            this.size = size;
            this.gap = gap;
        }

        boolean hasDot() {
            return gap > 0 && this != HEAT_DOT;
        }
    }
}
