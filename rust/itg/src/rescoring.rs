//! The second stage of link scores: trees and networks that see the first stage's probabilities around a
//! link, and what the unlabelled pairs taught.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use ssmt_base::{Array, Link, ModelFile, ModelWriter, Progress, Result, consistent};
use ssmt_boost::Tree;
use ssmt_boost::network::{self, Scale, Weights};

use crate::associations::{self, Associations};
use crate::folds::{Examples, Folds};
use crate::sentence::Word;
use crate::shortlist::{self, Shortlist};

const VERSION: u32 = 1;

pub struct Rescorer {
    /// These are absent if the model has learned from the labelled pairs alone.
    associations: Option<Associations>,
    scales: Vec<Scale>,
    trees: Array<Tree>,
    networks: Array<Weights>,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    scales: Vec<Scale>,
    has_associations: bool,
}

/// The shortlist's rows, each followed by its link's associations if there are any.
fn rows<'a>(
    list: &'a Shortlist,
    words: &[Vec<Word>; 2],
    associations: Option<&Associations>,
) -> Cow<'a, [f32]> {
    let Some(associations) = associations.filter(|_| !list.links.is_empty()) else {
        return Cow::Borrowed(&list.rows);
    };
    let (features, mut rows) = (associations.features(words), Vec::new());
    for (row, &link) in list.rows.chunks(list.rows.len() / list.links.len()).zip(&list.links) {
        rows.extend(row);
        rows.extend(features(link));
    }
    rows.into()
}

fn width(first_width: usize, has_associations: bool) -> usize {
    shortlist::WIDTH + first_width + if has_associations { associations::WIDTH } else { 0 }
}

fn predict(trees: &[Tree], networks: &[Weights], rows: &[f32], scales: &[Scale]) -> Vec<f32> {
    let of_trees = ssmt_boost::predict(trees, rows, scales.len());
    of_trees.into_iter().zip(network::predict(networks, rows, scales)).map(|(a, b)| (a + b) / 2.0).collect()
}

impl Rescorer {
    /// Also gives the log odds of each labelled pair's links, by the models that did not learn from it.
    /// The first stage has `first_width` features.
    pub fn fit(
        pairs: &[(Shortlist, [Vec<Word>; 2])],
        (first_width, associations): (usize, Option<Associations>),
        folds: &Folds,
        progress: &Progress,
    ) -> Result<(Self, Vec<Vec<f32>>)> {
        let width = width(first_width, associations.is_some());
        let rows: Vec<_> =
            pairs.iter().map(|(list, words)| rows(list, words, associations.as_ref())).collect();
        let scales = network::scales(rows.iter().flat_map(|rows| rows.chunks(width)), width);
        let scored: Vec<(&[Link], &[f32])> =
            pairs.iter().zip(&rows).map(|((list, _), rows)| (&list.links[..], &rows[..])).collect();
        let fit = |examples: Examples| {
            let network = network::fit(&examples.rows, &examples.labels, &scales, examples.seed, progress)?;
            Ok((examples.fit_trees(progress)?, network))
        };
        let (trees, networks): (Vec<_>, Vec<_>) =
            folds.fit_each(&scored, width, progress, fit)?.into_iter().unzip();
        let held_out = rows
            .iter()
            .zip(&folds.of_pairs)
            .map(|(rows, &fold)| predict(&trees[fold], &networks[fold], rows, &scales));
        let held_out = held_out.collect();
        let (trees, networks) = (ssmt_boost::averaged(&trees).into(), networks.concat().into());
        Ok((Self { associations, scales, trees, networks }, held_out))
    }

    /// The log odds of each link of `list`, which is of a pair with these `words`.
    pub fn log_odds(&self, list: &Shortlist, words: &[Vec<Word>; 2]) -> Vec<f32> {
        predict(&self.trees, &self.networks, &rows(list, words, self.associations.as_ref()), &self.scales)
    }

    pub fn write<'a>(&'a self, name: &str, writer: &mut ModelWriter<'a>) {
        let contents =
            Contents { scales: self.scales.clone(), has_associations: self.associations.is_some() };
        writer.json(name, VERSION, &contents);
        writer.array(&format!("{name}.trees"), VERSION, &self.trees);
        writer.array(&format!("{name}.networks"), VERSION, &self.networks);
        self.associations.iter().for_each(|learned| learned.write(&format!("{name}.associations"), writer));
    }

    pub fn read(name: &str, file: &ModelFile, first_width: usize) -> Result<Self> {
        let Contents { scales, has_associations } = file.json(name, VERSION)?;
        let trees: Array<Tree> = file.array(&format!("{name}.trees"), VERSION)?;
        let networks: Array<Weights> = file.array(&format!("{name}.networks"), VERSION)?;
        let width = width(first_width, has_associations);
        let fits = scales.len() == width
            && trees.iter().all(|tree| tree.fits(width))
            && networks.len().is_multiple_of(network::size(width));
        consistent(name, fits)?;
        let associations =
            has_associations.then(|| Associations::read(&format!("{name}.associations"), file));
        Ok(Self { associations: associations.transpose()?, scales, trees, networks })
    }
}
