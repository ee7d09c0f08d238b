//! Spam or not, from the words of a message. The vocabulary is learned anew in each fold.

use foldwise::prelude::*;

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
    let data = Dataset::new(MESSAGES.map(|(text, _)| text).to_vec(), MESSAGES.map(|(_, class)| class))?;
    let folds = StratifiedKFold::new(5);
    println!("{}\n", audit_leaks(&data, folds)?);

    // The words are counted once a fold, for all the penalties.
    let build = |&alpha: &f64| Pipeline::new(TfIdf::new().min_count(2)).then(LogisticRegression::new(alpha));
    let search = GridSearch::new([0.01, 0.1, 1.0], build, StratifiedKFold::new(4), LogLoss);
    println!("{}\n", cross_val_score(&search, &data, folds, Accuracy)?);

    // An L1 penalty keeps only the words that tell most.
    let model = Pipeline::new(TfIdf::new()).then(LogisticRegression::new(0.3).l1_ratio(1.0)).fit(&data)?;
    let words = model.feature_names().unwrap_or_default();
    let toward_spam = model.last().coefficients(&"spam").unwrap_or_default();
    for (word, coefficient) in words.iter().zip(toward_spam).filter(|&(_, coefficient)| coefficient != 0.0) {
        println!("{word:>8} {coefficient:+.2}");
    }
    Ok(())
}
