"""Cross-validates Auto, and saves a model that C++ and the program can open too."""

import discern
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score

X, y = load_wine(return_X_y=True, as_frame=True)
print(cross_val_score(discern.Auto(), X, y).mean())
discern.Auto().fit(X, y).save("wine.model")
print(discern.load("wine.model").predict(X.head()))
