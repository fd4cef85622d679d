//! The only source of randomness. Stored scenarios depend on its exact output.

/// Output number `index` of the SplitMix64 generator (Steele, Lea and Flood, 2014) seeded with `seed`.
#[inline]
pub fn split_mix(seed: u64, index: u64) -> u64 {
    let z = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

const MULTIPLIERS: [u64; 2] = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];

/// A bijection on `0..length`, a power of two: each addition, odd multiplication and shift is one.
#[inline]
pub fn permute(value: u64, length: u64, key: u64) -> u64 {
    let half = length.trailing_zeros() / 2 + 1;
    let round = |value: u64, key: u64, odd: u64| {
        let mixed = value.wrapping_add(key).wrapping_mul(odd) & (length - 1);
        mixed ^ (mixed >> half)
    };
    round(round(value, key, MULTIPLIERS[0]), key >> 32, MULTIPLIERS[1])
}

/// The inverse of `permute`.
pub fn unpermute(value: u64, length: u64, key: u64) -> u64 {
    // Newton's method doubles the number of right bits each time.
    let inverse = |odd: u64| (0..5).fold(odd, |x, _| x.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(x))));
    let half = length.trailing_zeros() / 2 + 1;
    let round = |value: u64, key: u64, odd: u64| {
        (value ^ (value >> half)).wrapping_mul(inverse(odd)).wrapping_sub(key) & (length - 1)
    };
    round(round(value, key >> 32, MULTIPLIERS[1]), key, MULTIPLIERS[0])
}

/// The same for any length: following the larger permutation's cycle leads back into the range.
pub fn shuffle(mut value: u64, length: u64, key: u64) -> u64 {
    loop {
        value = permute(value, length.next_power_of_two(), key);
        if value < length {
            return value;
        }
    }
}

/// From 0 up to, but not including, 1.
pub fn fraction(random: u64) -> f64 {
    (random >> 11) as f64 / (1u64 << 53) as f64
}

/// A rank from 0 to `count` − 1, where rank r has the weight (r + 1)^−`skew`. It is drawn by rejection-inversion
/// (Hörmann and Derflinger, 1996), with libm so that every platform rounds alike.
pub fn zipf(seed: u64, count: u64, skew: f64) -> u64 {
    let rise = 1.0 - skew;
    let area = |x: f64| if rise == 0.0 { libm::log(x) } else { libm::expm1(rise * libm::log(x)) / rise };
    let edge = |area: f64| libm::exp(if rise == 0.0 { area } else { libm::log1p(rise * area) / rise });
    let (low, high) = (area(1.5) - 1.0, area(count as f64 + 0.5));
    let draw = |attempt| {
        let point = low + fraction(split_mix(seed, attempt)) * (high - low);
        let rank = ((edge(point) + 0.5) as u64).clamp(1, count);
        (point >= area(rank as f64 + 0.5) - libm::exp(-skew * libm::log(rank as f64))).then_some(rank - 1)
    };
    (0..64).find_map(draw).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn matches_the_published_sequence() {
        assert_eq!(super::split_mix(0, 0), 0xe220_a839_7b1d_cdaf);
        assert_eq!(super::split_mix(0, 1), 0x6e78_9e6a_a1b9_65f4);
    }
}
