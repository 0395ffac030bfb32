package dev.jetblast.internal.driver;

import java.util.List;
import java.util.SortedMap;

/**
 * What a back end has found.
 *
 * @param adapters the usable devices, by the number in their ids
 * @param omissions why each other device or driver is left out, in words for the user
 */
public record Inventory(SortedMap<Integer, Adapter> adapters, List<String> omissions) {}
