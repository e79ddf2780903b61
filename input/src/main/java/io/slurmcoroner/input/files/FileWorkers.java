package io.slurmcoroner.input.files;

import io.slurmcoroner.input.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Works on several files at once. What each finds is passed on by the calling thread, file after file, so whoever hears
 * of it needs no lock, and hears the same as from one thread.
 */
public final class FileWorkers {
    private static final int BATCH = 512;
    private static final int MOST_BATCHES_OF_CURRENT = 8;

    /** Beyond this the calling thread cannot keep up. */
    private static final int MOST_THREADS = 8;

    private final int mostWaiting;
    private final List<Handover> files = new ArrayList<>();
    private int current;
    private long waiting;
    private boolean stopped;

    private FileWorkers(int mostWaiting) {
        this.mostWaiting = mostWaiting;
    }

    /**
     * Returns when all is passed on, and throws what a worker threw.
     *
     * @param mostWaiting so many findings may wait for an earlier file to end, before their workers wait too
     */
    public static <T> void run(List<T> files, int mostWaiting, BiConsumer<T, Handover> work) {
        new FileWorkers(mostWaiting).run(files, work);
    }

    private <T> void run(List<T> all, BiConsumer<T, Handover> work) {
        ExecutorService threads = Executors.newFixedThreadPool(
                Math.min(Runtime.getRuntime().availableProcessors(), MOST_THREADS), task -> {
                    Thread thread = new Thread(task, "file-reader");
                    thread.setDaemon(true);
                    return thread;
                });
        try {
            all.forEach(file -> files.add(new Handover(files.size())));
            // They start in order, so the current file is never left waiting for a thread.
            for (Handover handover : files) {
                threads.execute(() -> handover.gather(() -> work.accept(all.get(handover.place), handover)));
            }
            for (List<Runnable> batch = take(); batch != null; batch = take()) {
                batch.forEach(Runnable::run);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.of("reading was interrupted", e);
        } finally {
            stop();
            threads.shutdownNow();
        }
    }

    private synchronized void stop() {
        stopped = true;
        notifyAll();
    }

    private synchronized @Nullable List<Runnable> take() throws InterruptedException {
        while (current < files.size()) {
            Handover file = files.get(current);
            List<Runnable> batch = file.ready.poll();
            if (batch != null) {
                waiting -= batch.size();
                notifyAll();
                return batch;
            }
            if (file.ended) {
                current++;
                notifyAll();
            } else {
                wait();
            }
        }
        return null;
    }

    private synchronized void put(Handover file, List<Runnable> batch, boolean last) {
        try {
            while (!stopped
                    && (file.place == current
                            ? file.ready.size() >= MOST_BATCHES_OF_CURRENT
                            : waiting >= mostWaiting)) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (stopped && !last) {
            throw new CancellationException();
        }
        file.ready.add(batch);
        file.ended = last;
        waiting += batch.size();
        notifyAll();
    }

    /** Takes what one file's worker finds to the calling thread. */
    public final class Handover {
        private final int place;
        private final Deque<List<Runnable>> ready = new ArrayDeque<>(1);
        private List<Runnable> batch = new ArrayList<>();
        private boolean ended;

        private Handover(int place) {
            this.place = place;
        }

        public void pass(Runnable finding) {
            batch.add(finding);
            if (batch.size() == BATCH) {
                handOver(false);
            }
        }

        /** Waits until all before it has been passed on. */
        boolean ask(BooleanSupplier question) {
            CompletableFuture<Boolean> answer = new CompletableFuture<>();
            batch.add(() -> answer.complete(question.getAsBoolean()));
            handOver(false);
            try {
                return answer.get();
            } catch (InterruptedException | ExecutionException stopped) {
                throw new CancellationException();
            }
        }

        private void handOver(boolean last) {
            List<Runnable> full = batch;
            batch = new ArrayList<>();
            put(this, full, last);
        }

        private void gather(Runnable work) {
            try {
                work.run();
            } catch (RuntimeException | Error e) {
                batch.add(() -> {
                    throw e;
                });
            }
            handOver(true);
        }
    }
}
