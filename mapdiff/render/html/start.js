// Runs last, when all else is defined.

filter();
show();
