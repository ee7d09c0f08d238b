//! A step of your own on `Vec<String>`. Its vocabulary is learned anew in each fold.

use std::collections::{BTreeMap, BTreeSet};

use foldwise::ndarray::Array2;
use foldwise::prelude::*;

/// Counts the words that at least `min_texts` training texts hold.
#[derive(PartialEq)]
struct BagOfWords {
    min_texts: usize,
}

/// Ascending, one word a column.
struct Vocabulary(Vec<String>);

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

impl<Y> Transformer<Vec<String>, Y> for BagOfWords {
    type Fitted = Vocabulary;

    fn fit(&self, train: &Dataset<Vec<String>, Y>) -> Result<Vocabulary> {
        let mut texts_with = BTreeMap::new();
        for word in train.x().iter().flat_map(|text| words(text).collect::<BTreeSet<_>>()) {
            *texts_with.entry(word).or_insert(0) += 1;
        }
        texts_with.retain(|_, texts| *texts >= self.min_texts);
        Ok(Vocabulary(texts_with.into_keys().collect()))
    }

    // Optional: a search then counts the words once for all the penalties.
    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}

impl Transform<Vec<String>> for Vocabulary {
    type Output = Array2<f64>;

    fn transform(&self, texts: &Vec<String>) -> Result<Array2<f64>> {
        let mut counts = Array2::zeros((texts.len(), self.0.len()));
        for (row, text) in texts.iter().enumerate() {
            words(text)
                .filter_map(|word| self.0.binary_search(&word).ok())
                .for_each(|column| counts[[row, column]] += 1.0);
        }
        Ok(counts)
    }
}

/// Made up for this example.
const MESSAGES: [(&str, &str); 20] = [
    ("Win a free holiday, click now", "spam"),
    ("Free prize waiting: claim it today", "spam"),
    ("Claim your cash prize now", "spam"),
    ("Click here for a free phone", "spam"),
    ("Last chance to win cash", "spam"),
    ("Your prize expires today, click to claim", "spam"),
    ("Cheap loans, cash today", "spam"),
    ("You win! Claim a free voucher", "spam"),
    ("Cheap watches, click now", "spam"),
    ("Last offer: free cash for you", "spam"),
    ("Are we still meeting for lunch?", "ham"),
    ("The meeting moved to Friday", "ham"),
    ("Thanks for the notes, see you tomorrow", "ham"),
    ("Are you free for lunch on Friday?", "ham"),
    ("I will send the report tomorrow", "ham"),
    ("Can we go over the report today?", "ham"),
    ("See you at the station", "ham"),
    ("Thanks, I will call after the meeting", "ham"),
    ("Can you send me the notes?", "ham"),
    ("We are late, see you at lunch", "ham"),
];

fn main() -> Result<()> {
    let data = Dataset::new(MESSAGES.map(|(text, _)| text.to_owned()).to_vec(), MESSAGES.map(|(_, class)| class))?;
    let folds = StratifiedKFold::new(5);

    println!("{}\n", Checker::new().transformers(&[1, 2, 2].map(|min_texts| BagOfWords { min_texts }), &data)?);
    println!("{}\n", audit_leaks(&data, folds)?);

    let model = Pipeline::new(BagOfWords { min_texts: 2 }).then(LogisticRegression::new(0.1));
    let scores = cross_val_score(&model, &data, folds, Accuracy)?;
    println!("{scores}");

    // That line does what this loop does.
    for (split, &score) in folds.split(&data)?.iter().zip(scores.values()) {
        let (train, test) = (data.select(&split.train().collect::<Vec<_>>())?, data.select(split.test())?);
        let vocabulary = BagOfWords { min_texts: 2 }.fit(&train)?;
        let classifier = LogisticRegression::new(0.1).fit(&vocabulary.transform_dataset(&train)?)?;
        let predicted = classifier.predict(&vocabulary.transform(test.x())?)?;
        let right = predicted.iter().zip(test.y()).filter(|(predicted, truth)| predicted == truth).count();
        assert_eq!(score, right as f64 / test.len() as f64);
    }
    Ok(())
}
