"""The labeling loop, with a labelled data set standing in for the person."""
