//! EM over growing samples of the corpus.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use rayon::prelude::*;
use ssmt_base::{Corpus, Pair, Progress, Result};

use crate::counts::{Counts, Events, JumpEvent, LinkEvent, SHARDS, TokenEvent};
use crate::forms::Forms;
use crate::inference::{Inference, Parameters};
use crate::jumps::{self, Jumps};
use crate::lexicon::{Lexicon, Profile};
use crate::model::Aligner;
use crate::settings::Settings;

const PAIRS_PER_TASK: usize = 64;
const PAIRS_PER_BATCH: usize = 4096;

struct Pass<'a> {
    parameters: &'a Parameters,
    settings: &'a Settings,
    profiles: [Vec<Profile>; 2],
    floor: f32,
    root: bool,
}

impl Pass<'_> {
    #[inline(always)]
    fn observe<S: Simd>(&self, simd: S, pair: Pair, inference: &mut Inference, events: &mut Events) {
        let settings = self.settings;
        let words = [(0, pair.source), (1, pair.target)]
            .map(|(side, ids)| ids.iter().map(|&id| &self.profiles[side][id as usize]).collect::<Vec<_>>());
        inference.run(
            simd,
            self.parameters,
            settings,
            [&words[0], &words[1]],
            &[],
            (settings.train_rounds, settings.coupling),
        );
        for side in 0..2 {
            let posteriors = &inference.posteriors[side];
            let mut previous = None;
            for (row, word) in words[side].iter().enumerate() {
                let (mut sum, mut most) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
                for block in posteriors.blocks(row) {
                    sum += block.load(simd);
                    most = most.max(block.load(simd));
                }
                let (null, most) = ((1.0 - sum.reduce_sum()).max(0.0), most.reduce_max());
                let emitted = word.form.ids[0];
                events.tokens[side].push(TokenEvent {
                    word: emitted,
                    weight: pair.weight,
                    null: null * pair.weight,
                });
                if most > null {
                    let mut to = 0;
                    posteriors.above(simd, row, most * 0.9999, |column, _| to = column);
                    if let Some((from, certainty)) = previous {
                        let left: &Profile = words[1 - side][from];
                        let (bucket, count) =
                            (jumps::bucket(from, to) as u32, certainty * most * pair.weight);
                        events.jumps[side].push(JumpEvent { left: left.form.ids[0], emitted, bucket, count });
                    }
                    previous = Some((to, most));
                }
            }
        }
        let agreed = inference.combine(simd, settings.count_mean, self.root);
        let depth = settings.stems.len();
        for (row, word) in words[0].iter().enumerate() {
            let links = &mut events.links[word.form.ids[depth] as usize % SHARDS];
            agreed.above(simd, row, self.floor, |column, posterior| {
                let count = posterior * pair.weight;
                let words = [word.form.ids[0], words[1][column].form.ids[0]];
                links.push(LinkEvent { words, count, square: count * count.min(posterior) });
            });
        }
    }
}

pub fn train(corpus: &Corpus, settings: Settings, progress: &Progress) -> Result<Aligner> {
    let mut forms = [Forms::default(), Forms::default()];
    let [source_forms, target_forms] = &mut forms;
    let corpus_forms: [_; 2] = rayon::join(
        || source_forms.learn(corpus.source_words.iter(), &settings.stems),
        || target_forms.learn(corpus.target_words.iter(), &settings.stems),
    )
    .into();
    let known = forms.each_ref().map(|forms| forms.all(&settings.stems));
    let usable = |pair: &Pair| {
        pair.weight > 0.0
            && [pair.source, pair.target].iter().all(|side| (1..=settings.max_length).contains(&side.len()))
    };
    let mut cells = 0.0;
    for chunk in corpus.chunks() {
        let chunk = chunk?;
        cells += (0..chunk.len())
            .map(|index| chunk.pair(index))
            .filter(usable)
            .map(|pair| (pair.source.len() * pair.target.len()) as f64)
            .sum::<f64>();
    }
    let passes = settings.diagonal_passes + settings.hmm_passes;
    let level = Level::new();
    let mut parameters = Parameters::default();
    let mut runs: Vec<Events> = Vec::new();
    progress.begin("aligning", passes);
    for index in 0..passes {
        let started = std::time::Instant::now();
        let last = index + 1 == passes;
        let share = if last {
            1.0
        } else {
            (f64::from(settings.first_cells) * f64::from(settings.growth).powi(index as i32) / cells).min(1.0)
        };
        let profiles = [0, 1].map(|side| {
            corpus_forms[side]
                .par_iter()
                .map(|&form| parameters.lexicon.profile(side, form, &settings))
                .collect()
        });
        let root = index == 0;
        let pass =
            Pass { parameters: &parameters, settings: &settings, profiles, floor: settings.floor, root };
        let mut counts = Counts::new([known[0].len(), known[1].len()]);
        let mut first = 0;
        let mut n_events = 0;
        for chunk in corpus.chunks() {
            let chunk = chunk?;
            let sampled = |index: &usize| ((first + index) as f64 * 0.618_033_988_749_895).fract() < share;
            let pairs: Vec<Pair> =
                (0..chunk.len()).filter(sampled).map(|index| chunk.pair(index)).filter(usable).collect();
            for batch in pairs.chunks(PAIRS_PER_BATCH) {
                let tasks = batch.len().div_ceil(PAIRS_PER_TASK);
                runs.resize_with(runs.len().max(tasks), Events::default);
                batch.par_chunks(PAIRS_PER_TASK).zip(&mut runs).try_for_each_init(
                    Inference::default,
                    |inference, (pairs, events)| {
                        events.clear();
                        for &pair in pairs {
                            dispatch!(level, simd => pass.observe(simd, pair, inference, events));
                            progress.check()?;
                        }
                        progress.check()
                    },
                )?;
                n_events += runs[..tasks].iter().flat_map(|r| &r.links).map(Vec::len).sum::<usize>();
                counts.add(&runs[..tasks]);
            }
            first += chunk.len();
        }
        let e_time = started.elapsed();
        let discount = if last {
            settings.final_discount
        } else if index < settings.diagonal_passes {
            settings.diagonal_discount
        } else {
            settings.discount
        };
        parameters = Parameters {
            lexicon: Lexicon::estimate(&counts, &known, discount, settings.prune, &settings)?,
            jumps: (index + 1 >= settings.diagonal_passes)
                .then(|| counts.sides.each_ref().map(|side| Jumps::estimate(side, &settings))),
        };
        if std::env::var_os("TRACE").is_some() {
            eprintln!(
                "pass {index} share {share:.3} E {e_time:?} all {:?} events {n_events} pairs {}",
                started.elapsed(),
                counts.pairs.iter().map(|p| p.len()).sum::<usize>()
            );
        }
        progress.advance(1)?;
    }
    Ok(Aligner { settings, forms, parameters })
}
