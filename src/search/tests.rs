//! What the results cannot show: that the fast ways are the ones taken.

use super::assay::Assayer;
use super::feeder::Feeder;
use super::record::Record;
use super::{Symmetry, Terms};
use crate::{Gpu, Rule};

fn life() -> Terms {
    Terms::new(Rule::life(), Symmetry::default(), Some("k_test")).unwrap()
}

#[test]
fn nearly_all_soups_stay_in_the_dish() {
    let mut assayer = Assayer::new(&life()).unwrap();
    assayer.count(0..10_000, &[], false, || true).unwrap();
    assert!(assayer.soups_on_plane <= 12, "{}", assayer.soups_on_plane);
}

#[test]
fn the_gpu_finishes_nearly_all_soups_by_itself_even_where_its_tickets_wrap_around() {
    const SOUPS: u64 = 1000;
    let mut feeder = Feeder::proven(&Gpu::open(None).unwrap(), &life(), SOUPS).unwrap();
    feeder.skip_to_ticket(0u32.wrapping_sub(300));
    let words = feeder.run_alone(&life(), 0..SOUPS).unwrap();
    let records = Record::all_in(&words);
    let finished = records.iter().filter(|record| record.parts().is_some_and(|parts| parts.rest.len() == 0));
    assert!(finished.count() >= 960);

    let mut assayer = Assayer::new(&life()).unwrap();
    let [from_gpu, from_cpu] =
        [&records[..], &[]].map(|records| assayer.count(0..SOUPS, records, true, || true).unwrap());
    assert_eq!((from_gpu.listings, assayer.refuted_records), (from_cpu.listings, 0));
}
