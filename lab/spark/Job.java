import java.util.Collections;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** A Spark job with one task for each executor it asks for, all of which outlast the experiment. */
public final class Job {
  public static void main(String[] args) {
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf())) {
      int tasks = spark.getConf().getInt("spark.executor.instances", 2);
      spark.parallelize(Collections.nCopies(tasks, 10), tasks).foreach(minutes -> TimeUnit.MINUTES.sleep(minutes));
    }
  }
}
