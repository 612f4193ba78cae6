"""Trains on a table, says why it answers as it does, and saves a model for C++ or the program."""

import discern
import numpy as np
import pandas as pd
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score

X, y = load_wine(return_X_y=True, as_frame=True)
print(cross_val_score(discern.Auto(), X, y).mean())
discern.Auto().fit(X, y).save("wine.model")
print(discern.load("wine.model").predict(X.head()))

random = np.random.default_rng(0)
customers = pd.DataFrame(
    {
        "plan": random.choice(["Monthly", "Yearly"], 2000),
        "bill": random.uniform(20, 120, 2000).round(),
    }
)
left = random.random(2000) < np.where(customers["plan"] == "Monthly", customers["bill"] / 150, 0.05)

model = discern.BoostedTrees(costs={True: 4}).fit(customers, left)
print(model.report_.held_out)
risk = model.predict_proba(customers)[:, 1]
riskiest = customers.iloc[np.argsort(-risk)[:5]]
for row in model.explain(riskiest, top=2, label=True):
    print([(reason.column, reason.value, round(reason.effect, 2)) for reason in row.reasons])
