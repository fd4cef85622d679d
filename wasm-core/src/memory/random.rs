//! The only source of randomness. Stored scenarios depend on its exact output.

/// Output number `index` of the SplitMix64 generator (Steele, Lea and Flood, 2014) seeded with `seed`.
#[inline]
pub fn split_mix(seed: u64, index: u64) -> u64 {
    let z = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[cfg(test)]
mod tests {
    #[test]
    fn matches_the_published_sequence() {
        assert_eq!(super::split_mix(0, 0), 0xe220_a839_7b1d_cdaf);
        assert_eq!(super::split_mix(0, 1), 0x6e78_9e6a_a1b9_65f4);
    }
}
