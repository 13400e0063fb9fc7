//! The slots that are taken in one space.

use std::collections::BTreeMap;
use std::ops::Range;

/// One past the last slot.
pub(crate) const SLOT_LIMIT: u64 = 1 << 32;

/// Maximal runs of taken slots, from start to end. Merging them keeps the search for a gap short.
#[derive(Default)]
pub(crate) struct Occupancy(BTreeMap<u64, u64>);

impl Occupancy {
    pub(crate) fn take(&mut self, Range { mut start, mut end }: Range<u64>) {
        while let Some((&run_start, &run_end)) = self.0.range(..=end).next_back()
            && run_end >= start
        {
            self.0.remove(&run_start);
            (start, end) = (start.min(run_start), end.max(run_end));
        }
        self.0.insert(start, end);
    }

    /// Takes the lowest `count` free slots in a row from `floor` on; without a count, all above the highest taken.
    pub(crate) fn take_lowest(&mut self, floor: u32, count: Option<u32>) -> Option<u32> {
        let length = count.map_or(SLOT_LIMIT, u64::from);
        let mut start = u64::from(floor);
        for (&run_start, &run_end) in &self.0 {
            if run_start >= start + length {
                break;
            }
            start = start.max(run_end);
        }
        let end = if count.is_some() { start + length } else { SLOT_LIMIT };
        let slot = u32::try_from(start).ok().filter(|_| end <= SLOT_LIMIT)?;
        self.take(start..end);
        Some(slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_takes_the_first_gap_that_holds_it() {
        let mut slots = Occupancy::default();
        slots.take(1..2);
        slots.take(4..6);
        assert_eq!(slots.take_lowest(0, Some(3)), Some(6));
        assert_eq!(slots.take_lowest(0, Some(2)), Some(2));
        assert_eq!(slots.take_lowest(0, Some(1)), Some(0));
        assert_eq!(slots.0.len(), 1);
    }

    #[test]
    fn an_unbounded_range_leaves_only_the_gaps_below_it() {
        let mut slots = Occupancy::default();
        slots.take(1..3);
        assert_eq!(slots.take_lowest(0, None), Some(3));
        assert_eq!(slots.take_lowest(0, Some(1)), Some(0));
        assert_eq!(slots.take_lowest(0, Some(1)), None);
        assert_eq!(slots.take_lowest(0, None), None);
    }
}
