#![allow(dead_code, reason = "the module is included whole")]

#[path = "../src/pair_table.rs"]
mod pair_table;

use std::collections::BTreeMap;

use pair_table::{PairTable, TablePart, filter_bit};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use ssmt_base::UNKNOWN;

#[test]
fn lookups_agree_with_a_map() {
    let mut rng = Pcg64::seed_from_u64(1);
    let (mut parts, mut rows) = ([TablePart::default(), TablePart::default()], Vec::new());
    for source in 0..60 {
        // Multiples of a power of two all want the same few slots.
        let step = [1, 64][source as usize % 2];
        let entries =
            (0..source * source / 8).map(|_| (step * rng.random_range(0..500), rng.random_range(0.01..1e4)));
        let row: BTreeMap<u32, f32> = entries.collect();
        if !row.is_empty() {
            parts[source as usize / 30].push_row(source, &row.clone().into_iter().collect::<Vec<_>>());
        }
        rows.push((source, row));
    }
    let table = PairTable::assemble(60, &parts).unwrap();
    rows.push((UNKNOWN, BTreeMap::new()));
    for (source, row) in rows {
        for target in (0..32_000).chain([UNKNOWN]) {
            let (found, count) =
                (table.counts(table.row(source)).get(target, filter_bit(target)), row.get(&target));
            assert!(
                count.map_or(found == 0.0, |count| (found / count - 1.0).abs() < 1e-4),
                "{source} {target}"
            );
        }
    }
}
