"""The classic descriptors of iFeature, protr and propy."""
