package dev.muster.console.text;

import dev.muster.core.model.Refusal;

/** Parses numbers that the user typed. Bad input is refused with a message that names the field. */
public final class NumberInput {
    private NumberInput() {}

    /** Parses a whole number. Thousands may be separated by commas, points, apostrophes or spaces. */
    public static int parseInt(String text, String name) {
        if (!text.strip().matches("\\d{1,9}|\\d{1,3}([,.\\h']\\d{3}){1,2}")) {
            throw Refusal.badInput(name + " must be a whole number.");
        }
        return Integer.parseInt(text.replaceAll("\\D", ""));
    }

    /**
     * Parses a number with a decimal point or comma. It allows at most two decimals, so that {@code 1,000} is refused
     * rather than misread.
     */
    public static double parseDecimal(String text, String name) {
        if (!text.strip().matches("\\d{1,9}([.,]\\d{1,2})?")) {
            throw Refusal.badInput(name + " must be a number, such as 30 or 2.5.");
        }
        return Double.parseDouble(text.replace(',', '.'));
    }
}
