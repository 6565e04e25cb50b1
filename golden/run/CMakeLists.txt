frameproof_folder(run LINK suite jobs bench_judge)
