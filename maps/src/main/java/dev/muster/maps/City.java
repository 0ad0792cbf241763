package dev.muster.maps;

/** A city or a town. */
public record City(String name, String country, long population, double latitude, double longitude) {
    @Override
    public String toString() {
        return name + ", " + country;
    }
}
